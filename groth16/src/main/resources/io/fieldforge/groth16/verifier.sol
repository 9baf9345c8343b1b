// SPDX-License-Identifier: Apache-2.0
// Made by Fieldforge, for one circuit's key.
pragma solidity ^0.8.0;

/// Checks e(A, B) * e(-alpha, beta) * e(IC, -gamma) * e(C, -delta) = 1 on BN254, where IC combines the public signals.
/// The precompiles refuse a coordinate past the modulus, and a point that is off its curve or outside its subgroup.
contract Groth16Verifier {
    uint256 private constant R = $order;

    // A coordinate in G2 is X1 * i + X0.
$constants

    function verifyProof(uint256[2] calldata _pA, uint256[2][2] calldata _pB, uint256[2] calldata _pC$signals)
        public view returns (bool valid)
    {
        assembly {
            // Adds a multiple of (x, y) to the point at `sum`, using the three words after that.
            function addMultiple(sum, x, y, signal) -> ok {
                let term := add(sum, 0x40)
                mstore(term, x)
                mstore(add(sum, 0x60), y)
                mstore(add(sum, 0x80), signal)
                ok := and(lt(signal, R), staticcall(gas(), 7, term, 0x60, term, 0x40))
                ok := and(ok, staticcall(gas(), 6, sum, 0x80, sum, 0x40))
            }

            let pairs := mload(0x40)
            mstore(pairs, IC0_X)
            mstore(add(pairs, 0x20), IC0_Y)
            valid := 1
$sums
            mstore(add(pairs, 0x40), MINUS_GAMMA_X1)
            mstore(add(pairs, 0x60), MINUS_GAMMA_X0)
            mstore(add(pairs, 0x80), MINUS_GAMMA_Y1)
            mstore(add(pairs, 0xa0), MINUS_GAMMA_Y0)

            calldatacopy(add(pairs, 0xc0), _pA, 0x40)
            calldatacopy(add(pairs, 0x100), _pB, 0x80)

            mstore(add(pairs, 0x180), MINUS_ALPHA_X)
            mstore(add(pairs, 0x1a0), MINUS_ALPHA_Y)
            mstore(add(pairs, 0x1c0), BETA_X1)
            mstore(add(pairs, 0x1e0), BETA_X0)
            mstore(add(pairs, 0x200), BETA_Y1)
            mstore(add(pairs, 0x220), BETA_Y0)

            calldatacopy(add(pairs, 0x240), _pC, 0x40)
            mstore(add(pairs, 0x280), MINUS_DELTA_X1)
            mstore(add(pairs, 0x2a0), MINUS_DELTA_X0)
            mstore(add(pairs, 0x2c0), MINUS_DELTA_Y1)
            mstore(add(pairs, 0x2e0), MINUS_DELTA_Y0)

            if valid {
                valid := staticcall(gas(), 8, pairs, 0x300, pairs, 0x20)
                valid := and(valid, eq(mload(pairs), 1))
            }
        }
    }
}
