pragma circom 2.0.0;

// The files beside this one are its WebAssembly, and a key for practice, from ../practice.ptau.
template Factors() {
    signal input a, b;
    signal output product <== a * b;
}

component main = Factors();
