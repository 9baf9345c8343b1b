/** Takes the place of jc-kzg-4844, with no native library. */
module io.fieldforge.ckzg {
    requires io.fieldforge.kzg;
    requires static org.jspecify;

    exports ethereum.ckzg4844;
}
