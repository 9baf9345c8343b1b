package io.fieldforge.reference;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;

/** Poseidon2 by its matrices, for a width that is a multiple of four; and the Merkle tree of 16 elements at rate 8. */
public record NaivePoseidon2(
        BigInteger modulus, int degree, int fullRounds, List<BigInteger> constants, List<BigInteger> diagonal) {
    private static final int[] CIRCULANT = {2, 3, 1, 1};
    private static final int DIGEST = 8;

    public List<BigInteger> permute(List<BigInteger> input) {
        int width = diagonal.size();
        int partialRounds = constants.size() - fullRounds * width;
        BiFunction<Integer, Integer, BigInteger> outer =
                (i, j) -> BigInteger.valueOf((i / 4 == j / 4 ? 2L : 1L) * CIRCULANT[Math.floorMod(j - i, 4)]);
        BiFunction<Integer, Integer, BigInteger> inner =
                (i, j) -> i.equals(j) ? diagonal.get(i).add(BigInteger.ONE) : BigInteger.ONE;
        Iterator<BigInteger> next = constants.iterator();
        List<BigInteger> state = times(outer, input);
        for (int round = 0; round < fullRounds + partialRounds; round++) {
            boolean full = round < fullRounds / 2 || round >= fullRounds / 2 + partialRounds;
            for (int i = 0; i < (full ? width : 1); i++) {
                state.set(i, state.get(i).add(next.next()).pow(degree).mod(modulus));
            }
            state = times(full ? outer : inner, state);
        }
        return state;
    }

    /** The root over a power of two of rows. */
    public List<BigInteger> merkleRoot(List<List<BigInteger>> rows) {
        if (rows.size() > 1) {
            List<BigInteger> children = new ArrayList<>(merkleRoot(rows.subList(0, rows.size() / 2)));
            children.addAll(merkleRoot(rows.subList(rows.size() / 2, rows.size())));
            return permute(children).subList(0, DIGEST);
        }
        List<BigInteger> state = new ArrayList<>(Collections.nCopies(diagonal.size(), BigInteger.ZERO));
        List<BigInteger> row = rows.getFirst();
        for (int i = 0; i < row.size(); i++) {
            state.set(i % DIGEST, row.get(i));
            state = (i + 1) % DIGEST == 0 || i + 1 == row.size() ? permute(state) : state;
        }
        return state.subList(0, DIGEST);
    }

    private List<BigInteger> times(BiFunction<Integer, Integer, BigInteger> matrix, List<BigInteger> vector) {
        List<BigInteger> product = new ArrayList<>();
        for (int i = 0; i < vector.size(); i++) {
            BigInteger sum = BigInteger.ZERO;
            for (int j = 0; j < vector.size(); j++) {
                sum = sum.add(matrix.apply(i, j).multiply(vector.get(j)));
            }
            product.add(sum.mod(modulus));
        }
        return product;
    }
}
