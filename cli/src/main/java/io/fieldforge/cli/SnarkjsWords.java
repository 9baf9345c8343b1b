package io.fieldforge.cli;

import io.fieldforge.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** snarkjs's other names for our commands, and those of its commands that we lack. */
final class SnarkjsWords {
    /** A command, and then its other names. */
    private static final String ALIASES = """
            powersoftau new: ptn
            powersoftau contribute: ptc
            powersoftau beacon: ptb
            powersoftau prepare phase2: pt2
            powersoftau verify: ptv
            r1cs info: ri, info
            r1cs print: rp, print
            r1cs export json: rej
            wtns calculate: wc, calculatewitness
            wtns export json: wej
            wtns check: wchk
            zkey contribute: zkc
            zkey beacon: zkb
            zkey verify r1cs: zkv, zkvr, zkey verify
            zkey verify init: zkvi
            zkey export verificationkey: zkev
            zkey export solidityverifier: zkesv, generateverifier
            zkey export soliditycalldata: zkesc, generatecall
            groth16 setup: g16s, zkn, zkey new
            groth16 prove: g16p, zpw, zksnark proof, proof
            groth16 fullprove: g16f, g16i
            groth16 verify: g16v, verify
            plonk setup: pks
            plonk prove: pkp
            plonk fullprove: pkf
            plonk verify: pkv""";

    /** What the commands are for, and then their names. */
    private static final String LACKING = """
            FFLONK: fflonk, ffs, ffp, fff, ffv
            Bellman's files: powersoftau export challenge, ptec, powersoftau challenge, ptcc, powersoftau import, ptir
            Bellman's files: zkey export bellman, zkeb, zkey bellman, zkbc, zkey import, zkib
            converting a ceremony: powersoftau convert, ptcv, powersoftau truncate, ptt
            looking into a file: powersoftau export json, ptej, zkey export json, zkej, file info, fi, wtns debug, wd""";

    /** Those that may come before the command. */
    private static final Set<String> OPTIONS_WITH_VALUES = Set.of("--device", "--memory-budget");

    private record Name(List<String> words, String meaning, boolean isLacking) {}

    private SnarkjsWords() {}

    /** The same arguments, with the command under its full name. As in snarkjs, the case of its words does not matter. */
    static List<String> expanded(List<String> arguments) {
        int at = 0;
        while (at < arguments.size() && arguments.get(at).startsWith("-")) {
            at += OPTIONS_WITH_VALUES.contains(arguments.get(at)) ? 2 : 1;
        }
        List<String> rest = arguments.subList(Math.min(at, arguments.size()), arguments.size());
        Name found = new Name(List.of(), "", false);
        for (Name name : names()) {
            int count = name.words.size();
            if (count > found.words.size()
                    && count <= rest.size()
                    && String.join(" ", rest.subList(0, count)).equalsIgnoreCase(String.join(" ", name.words))) {
                found = name;
            }
        }
        if (found.isLacking) {
            throw new InvalidInputException("'%s' is snarkjs's command for %s, which Fieldforge does not support"
                    .formatted(String.join(" ", found.words), found.meaning));
        }
        List<String> expanded = new ArrayList<>(arguments);
        if (!found.words.isEmpty()) {
            expanded.subList(at, at + found.words.size()).clear();
            expanded.addAll(at, List.of(found.meaning.split(" ")));
        }
        return expanded;
    }

    private static List<Name> names() {
        List<Name> names = new ArrayList<>();
        for (String table : List.of(ALIASES, LACKING)) {
            for (String line : table.split("\n", -1)) {
                String meaning = line.substring(0, line.indexOf(':'));
                String others = line.substring(meaning.length() + 2);
                for (String name : (table.equals(ALIASES) ? meaning + ", " + others : others).split(",", -1)) {
                    names.add(new Name(List.of(name.strip().split(" ")), meaning, table.equals(LACKING)));
                }
            }
        }
        return names;
    }
}
