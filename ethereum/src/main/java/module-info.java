/** Ethereum's BLS signatures, and the EVM's precompiles on curves. */
module io.fieldforge.ethereum {
    requires transitive io.fieldforge.core;
    requires io.fieldforge.kzg;
    requires static org.jspecify;

    exports io.fieldforge.ethereum;
}
