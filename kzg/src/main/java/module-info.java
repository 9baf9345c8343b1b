/** KZG commitments of any size, FK20, and Ethereum's blob and cell proofs. */
module io.fieldforge.kzg {
    requires transitive io.fieldforge.core;
    requires com.fasterxml.jackson.core;
    requires io.fieldforge.json;
    requires static org.jspecify;

    exports io.fieldforge.kzg;
}
