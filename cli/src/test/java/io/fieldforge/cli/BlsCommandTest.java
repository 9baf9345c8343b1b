package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BlsCommandTest extends CommandTestBase {
    /** From the tests of Ethereum's consensus specification: verify_valid_case, on a message of zeros. */
    private static final String KEY =
            "a491d1b0ecd9bb917989f0e74f0dea0422eac4a873e5e2644f368dffb9a6e20fd6e10c1b77654d067c0618f6e5a7f79a";

    private static final String SIGNATURE =
            "b6ed936746e01f8ecf281f020953fbf1f01debd5657c4a383940b020b26507f6076334f91e2366c96e9ab279fb5158090352ea1c5b0c9274504f4f0e7053af24802e51e4568d164fe986834f41e55c8e850ce1f98458c0cfc9ab380b55285a55";
    private static final String VALID = KEY + " " + "00".repeat(32) + " " + SIGNATURE + "\n";

    @Test
    void takesAFileAsASpreadsheetSavesIt() throws IOException {
        write(
                "signed",
                "\ufeffpubkey;signing_root;signature\r\n0x"
                        + VALID.replace(" ", ";0x").replace("\n", "\r\n") + VALID.toUpperCase(Locale.ROOT));
        assertEquals("valid, 2 of 2\n", output("bls verify @signed"));
    }

    @Test
    void namesEachLineThatIsNotValid() throws IOException {
        write(
                "signed",
                VALID + KEY + " 0x " + SIGNATURE + "\n" + VALID.replace(KEY, "c0" + "00".repeat(47)) + VALID
                        + VALID.replace("b6ed", "36ed"));
        assertFails(1, "not valid, 3 of 5: line 2, line 3 (its key), line 5", "bls verify @signed");
    }

    @Test
    void refusesAMalformedFile() throws IOException {
        for (Map.Entry<String, String> bad : Map.of(
                        "",
                        "no signatures",
                        KEY + " " + SIGNATURE,
                        "three values",
                        VALID.substring(2),
                        "96 hex digits",
                        VALID.replace(" 00", " 0"),
                        "even number")
                .entrySet()) {
            write("signed", bad.getKey());
            assertFails(2, bad.getValue(), "bls verify @signed");
        }
    }
}
