// SPDX-License-Identifier: Apache-2.0
// Made by Fieldforge, for one circuit's key.
pragma solidity ^0.8.0;

/// Verifies PLONK (Gabizon, Williamson and Ciobotaru, 2019) on BN254, with snarkjs's transcript. The names are the paper's.
/// A proof is the points a, b, c, z, the quotient's three parts and the two openings, and then the six values of `Values`.
/// Each point goes through a precompile, which refuses a coordinate past the modulus and a point off the curve.
contract PlonkVerifier {
    uint256 private constant R = $order;
    uint256 private constant SIGNALS = $count;

    // A coordinate in G2 is X1 * i + X0.
$constants

    struct Values { uint256 a; uint256 b; uint256 c; uint256 sigma1; uint256 sigma2; uint256 zNext; }

    struct Challenges { uint256 beta; uint256 gamma; uint256 alpha; uint256 xi; uint256 v; uint256 u; }

    /// A point, room for a precompile's other operands, and whether any step on the way has failed.
    struct Sum { uint256 x; uint256 y; uint256 termX; uint256 termY; uint256 weight; bool failed; }

    function verifyProof(uint256[24] calldata _proof$signals) public view returns (bool) {
        uint256 proof;
        uint256 signals;
        Values memory sent;
        assembly {
            proof := _proof
            signals := $offset
            calldatacopy(sent, add(_proof, 0x240), 0xc0)
        }
        if (!areScalars(proof + 0x240, 6) || !areScalars(signals, SIGNALS)) return false;
        Challenges memory drawn = challenges(proof, signals);
        uint256 xiToN = drawn.xi;
        unchecked {
            for (uint256 i = 0; i < LOG_ROWS; i++) xiToN = mulmod(xiToN, xiToN, R);
        }
        // At a row's own point the vanishing polynomial is zero, and the quotient would prove nothing.
        if (xiToN == 1) return false;

        Sum memory opened = Sum(QC_X, QC_Y, 0, 0, 0, false);
        addGatesAndQuotient(opened, proof, sent, xiToN);
        (uint256 firstRow, uint256 value) = atRows(opened, signals, drawn.xi, xiToN);
        value = addmod(value, addPermutation(opened, proof, sent, drawn, firstRow), R);
        value = addmod(value, addOpenedAtXi(opened, proof, sent, drawn.v), R);
        value = addmod(value, mulmod(drawn.u, sent.zNext, R), R);
        return opens(opened, proof, drawn, value);
    }

    function areScalars(uint256 offset, uint256 count) private pure returns (bool all) {
        assembly {
            all := 1
            for { let end := add(offset, shl(5, count)) } lt(offset, end) { offset := add(offset, 0x20) } {
                all := and(all, lt(calldataload(offset), R))
            }
        }
    }

    /// Each challenge is the hash of the one before it and of what the prover sent since. The first binds the key and the signals.
    function challenges(uint256 proof, uint256 signals) private pure returns (Challenges memory drawn) {
        assembly {
            function following(challenge, offset, length) -> next {
                let free := mload(0x40)
                mstore(free, challenge)
                calldatacopy(add(free, 0x20), offset, length)
                next := mod(keccak256(free, add(length, 0x20)), R)
            }

            let text := mload(0x40)
$transcript
            let length := add(0x200, shl(5, SIGNALS))
            calldatacopy(add(text, 0x200), signals, shl(5, SIGNALS))
            calldatacopy(add(text, length), proof, 0xc0)
            mstore(drawn, mod(keccak256(text, add(length, 0xc0)), R))
            mstore(add(drawn, 0x20), mod(keccak256(drawn, 0x20), R))
            mstore(text, mload(drawn))
            mstore(add(text, 0x20), mload(add(drawn, 0x20)))
            calldatacopy(add(text, 0x40), add(proof, 0xc0), 0x40)
            mstore(add(drawn, 0x40), mod(keccak256(text, 0x80), R))
            mstore(add(drawn, 0x60), following(mload(add(drawn, 0x40)), add(proof, 0x100), 0xc0))
            mstore(add(drawn, 0x80), following(mload(add(drawn, 0x60)), add(proof, 0x240), 0xc0))
            calldatacopy(text, add(proof, 0x1c0), 0x80)
            mstore(add(drawn, 0xa0), mod(keccak256(text, 0x80), R))
        }
    }

    function addGatesAndQuotient(Sum memory sum, uint256 proof, Values memory sent, uint256 xiToN) private view {
        addMultiple(sum, QM_X, QM_Y, mulmod(sent.a, sent.b, R));
        addMultiple(sum, QL_X, QL_Y, sent.a);
        addMultiple(sum, QR_X, QR_Y, sent.b);
        addMultiple(sum, QO_X, QO_Y, sent.c);
        uint256 weight = addmod(1, negative(xiToN), R);
        addSent(sum, proof, 4, weight);
        weight = mulmod(weight, xiToN, R);
        addSent(sum, proof, 5, weight);
        addSent(sum, proof, 6, mulmod(weight, xiToN, R));
    }

    /// The first row's Lagrange polynomial at xi, and the sum of each signal times that of its row. They share one inversion.
    function atRows(Sum memory sum, uint256 signals, uint256 xi, uint256 xiToN) private view returns (uint256 firstRow, uint256 inputs) {
        assembly {
            let denominator := 1
            let row := 1
            for { let end := add(signals, shl(5, SIGNALS)) } lt(signals, end) { signals := add(signals, 0x20) } {
                let distance := addmod(xi, sub(R, row), R)
                inputs := addmod(mulmod(inputs, distance, R), mulmod(mulmod(calldataload(signals), row, R), denominator, R), R)
                denominator := mulmod(denominator, distance, R)
                row := mulmod(row, OMEGA, R)
            }
            let fromFirst := addmod(xi, sub(R, 1), R)
            let power := mload(0x40)
            mstore(power, 0x20)
            mstore(add(power, 0x20), 0x20)
            mstore(add(power, 0x40), 0x20)
            mstore(add(power, 0x60), mulmod(mulmod(denominator, fromFirst, R), shl(LOG_ROWS, 1), R))
            mstore(add(power, 0x80), sub(R, 2))
            mstore(add(power, 0xa0), R)
            if iszero(staticcall(gas(), 5, power, 0xc0, power, 0x20)) { mstore(add(sum, 0xa0), 1) }
            let scale := mulmod(mload(power), addmod(xiToN, sub(R, 1), R), R)
            firstRow := mulmod(scale, denominator, R)
            inputs := mulmod(mulmod(inputs, fromFirst, R), scale, R)
        }
    }

    /// Returns its share of the value at xi. z is also opened at the next row, with the weight u.
    function addPermutation(Sum memory sum, uint256 proof, Values memory sent, Challenges memory drawn, uint256 firstRow)
        private view returns (uint256)
    {
        uint256 product = mulmod(drawn.alpha, factor(drawn, sent.a, drawn.xi), R);
        product = mulmod(product, factor(drawn, sent.b, mulmod(K1, drawn.xi, R)), R);
        product = mulmod(product, factor(drawn, sent.c, mulmod(K2, drawn.xi, R)), R);
        uint256 startsAtOne = mulmod(mulmod(drawn.alpha, drawn.alpha, R), firstRow, R);
        addSent(sum, proof, 3, addmod(addmod(product, startsAtOne, R), drawn.u, R));

        product = mulmod(drawn.alpha, sent.zNext, R);
        product = mulmod(product, factor(drawn, sent.a, sent.sigma1), R);
        product = mulmod(product, factor(drawn, sent.b, sent.sigma2), R);
        addMultiple(sum, S3_X, S3_Y, negative(mulmod(product, drawn.beta, R)));
        return addmod(startsAtOne, mulmod(product, addmod(sent.c, drawn.gamma, R), R), R);
    }

    function factor(Challenges memory drawn, uint256 wire, uint256 label) private pure returns (uint256) {
        return addmod(addmod(wire, mulmod(drawn.beta, label, R), R), drawn.gamma, R);
    }

    /// The polynomials whose values the proof claims join by powers of v. Returns the same combination of those values.
    function addOpenedAtXi(Sum memory sum, uint256 proof, Values memory sent, uint256 v) private view returns (uint256 value) {
        addSent(sum, proof, 0, v);
        value = mulmod(v, sent.a, R);
        uint256 weight = mulmod(v, v, R);
        addSent(sum, proof, 1, weight);
        value = addmod(value, mulmod(weight, sent.b, R), R);
        weight = mulmod(weight, v, R);
        addSent(sum, proof, 2, weight);
        value = addmod(value, mulmod(weight, sent.c, R), R);
        weight = mulmod(weight, v, R);
        addMultiple(sum, S1_X, S1_Y, weight);
        value = addmod(value, mulmod(weight, sent.sigma1, R), R);
        weight = mulmod(weight, v, R);
        addMultiple(sum, S2_X, S2_Y, weight);
        value = addmod(value, mulmod(weight, sent.sigma2, R), R);
    }

    /// W opens F to y at x if tau * W = x * W + F - y * G. The opening at the next row is added to that at xi with the weight u.
    function opens(Sum memory opened, uint256 proof, Challenges memory drawn, uint256 value) private view returns (bool valid) {
        addMultiple(opened, 1, 2, negative(value));
        addSent(opened, proof, 7, drawn.xi);
        addSent(opened, proof, 8, mulmod(mulmod(drawn.u, drawn.xi, R), OMEGA, R));
        Sum memory witness;
        assembly {
            calldatacopy(witness, add(proof, 0x1c0), 0x40)
        }
        addSent(witness, proof, 8, drawn.u);
        if (opened.failed || witness.failed) return false;
        assembly {
            let pairs := mload(0x40)
            mstore(pairs, mload(witness))
            mstore(add(pairs, 0x20), mload(add(witness, 0x20)))
            mstore(add(pairs, 0x40), MINUS_TAU_X1)
            mstore(add(pairs, 0x60), MINUS_TAU_X0)
            mstore(add(pairs, 0x80), MINUS_TAU_Y1)
            mstore(add(pairs, 0xa0), MINUS_TAU_Y0)
            mstore(add(pairs, 0xc0), mload(opened))
            mstore(add(pairs, 0xe0), mload(add(opened, 0x20)))
            mstore(add(pairs, 0x100), G2_X1)
            mstore(add(pairs, 0x120), G2_X0)
            mstore(add(pairs, 0x140), G2_Y1)
            mstore(add(pairs, 0x160), G2_Y0)
            valid := staticcall(gas(), 8, pairs, 0x180, pairs, 0x20)
            valid := and(valid, eq(mload(pairs), 1))
        }
    }

    /// Adds a multiple of the proof's point at that index.
    function addSent(Sum memory sum, uint256 proof, uint256 index, uint256 weight) private view {
        uint256 x;
        uint256 y;
        assembly {
            proof := add(proof, shl(6, index))
            x := calldataload(proof)
            y := calldataload(add(proof, 0x20))
        }
        addMultiple(sum, x, y, weight);
    }

    /// A precompile that fails takes all the gas that it was given. So each gets a bounded share, which leaves enough to return false.
    function addMultiple(Sum memory sum, uint256 x, uint256 y, uint256 weight) private view {
        assembly {
            if iszero(mload(add(sum, 0xa0))) {
                let term := add(sum, 0x40)
                mstore(term, x)
                mstore(add(sum, 0x60), y)
                mstore(add(sum, 0x80), weight)
                let ok := staticcall(shr(1, gas()), 7, term, 0x60, term, 0x40)
                if ok { ok := staticcall(shr(1, gas()), 6, sum, 0x80, sum, 0x40) }
                mstore(add(sum, 0xa0), iszero(ok))
            }
        }
    }

    function negative(uint256 scalar) private pure returns (uint256) {
        unchecked {
            return R - scalar;
        }
    }
}
