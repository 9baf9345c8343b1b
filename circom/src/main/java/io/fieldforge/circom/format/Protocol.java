package io.fieldforge.circom.format;

import io.fieldforge.InvalidInputException;
import io.fieldforge.spi.sections.Sections;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.stream.Stream;

/** The proof system that a .zkey file is for. */
public enum Protocol {
    GROTH16(1, "Groth16"),
    PLONK(2, "PLONK");

    private static final int FFLONK = 10;

    /** Keeps the rows of a key's matrices, and twice its domain, within an int and within BN254's roots of unity. */
    public static final int MAX_DOMAIN_SIZE = 1 << 27;

    private final int number;
    private final String title;

    Protocol(int number, String title) {
        this.number = number;
        this.title = title;
    }

    public static Protocol of(MemorySegment zkey) {
        int number = new Sections(zkey, "zkey", 1).open(1).count();
        if (number == FFLONK) {
            throw fflonkRefusal();
        }
        return Stream.of(values())
                .filter(protocol -> protocol.number == number)
                .findFirst()
                .orElseThrow(() ->
                        new InvalidInputException("this is a key for protocol " + number + ", which is not known"));
    }

    static InvalidInputException fflonkRefusal() {
        return new InvalidInputException("this file is for FFLONK, which is not supported; use Groth16 or PLONK");
    }

    /** The sections of a key, which must be for this. */
    public Sections open(MemorySegment zkey) {
        Protocol given = of(zkey);
        if (given != this) {
            throw new InvalidInputException("this is a key for " + given.title + ", not for " + title);
        }
        return new Sections(zkey, "zkey", 1);
    }

    public void writeTo(SectionWriter key) throws IOException {
        key.section(1, SectionWriter.ints(number));
    }
}
