package io.fieldforge.ethereum;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Encoding;

/**
 * The EVM's precompiled contracts on curves, as of the Osaka fork. They run on the host, from any thread. Gas is the caller's to charge, before
 * the call.
 *
 * <table>
 * <caption>The addresses</caption>
 * <tr><td>0x01<td>ECRECOVER
 * <tr><td>0x06, 0x07, 0x08<td>BN254's addition, multiplication and pairing check (EIP-196 and EIP-197)
 * <tr><td>0x0a<td>KZG point evaluation (EIP-4844)
 * <tr><td>0x0b to 0x11<td>BLS12-381's addition and MSM in G1, the same in G2, pairing check, and maps to G1 and G2 (EIP-2537)
 * <tr><td>0x100<td>P256VERIFY (EIP-7951)
 * </table>
 *
 * {@snippet :
 * byte[] isTrue = Precompiles.run(0x08, new byte[0]);
 * }
 */
public final class Precompiles {
    private static final CurveCalls BN254 = new CurveCalls(Bn254.G1, Encoding.EVM);
    private static final CurveCalls G1 = new CurveCalls(Bls12381.G1, Encoding.EIP_2537);
    private static final CurveCalls G2 = new CurveCalls(Bls12381.G2, Encoding.EIP_2537);

    private Precompiles() {}

    /**
     * Returns a contract's output. That of 0x01 and of 0x100 is empty for a bad signature, and they never fail.
     *
     * @throws InvalidInputException where the EIP says that the call fails, and so uses all its gas
     * @throws UnsupportedOperationException for an address that is not in the table
     */
    public static byte[] run(int address, byte[] input) {
        CallData data = new CallData(input);
        return switch (address) {
            case 0x01 -> Ecdsa.recover(data);
            case 0x06 -> BN254.add(data);
            case 0x07 -> BN254.mul(data);
            case 0x08 -> CurveCalls.pairingCheck(Bn254.PAIRING, Encoding.EVM, data);
            case 0x0a -> PointEvaluation.run(data);
            case 0x0b -> G1.add(data.exactly(2 * G1.pointBytes()));
            case 0x0c -> G1.msm(data.notEmpty());
            case 0x0d -> G2.add(data.exactly(2 * G2.pointBytes()));
            case 0x0e -> G2.msm(data.notEmpty());
            case 0x0f -> CurveCalls.pairingCheck(Bls12381.PAIRING, Encoding.EIP_2537, data.notEmpty());
            case 0x10 -> G1.map(data);
            case 0x11 -> G2.map(data);
            case 0x100 -> Ecdsa.verifyOnP256(data);
            default ->
                throw new UnsupportedOperationException(
                        "there is no precompile on curves at 0x" + Integer.toHexString(address));
        };
    }
}
