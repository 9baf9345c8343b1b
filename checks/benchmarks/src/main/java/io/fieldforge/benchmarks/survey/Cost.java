package io.fieldforge.benchmarks.survey;

/**
 * The least that a call must do, by the best known method.
 *
 * @param products in the sample's field, or the base field of its curve
 * @param bytes read from and written to the device's memory
 * @param hostBytes that pass between the device and the host
 * @param hostProducts one after another, on single values
 * @param startNanos the time that a command needs before it does any work
 */
record Cost(double products, double bytes, double hostBytes, double hostProducts, double startNanos) {
    static final Cost NONE = new Cost(0, 0, 0, 0);

    Cost(double products, double bytes, double hostBytes, double hostProducts) {
        this(products, bytes, hostBytes, hostProducts, 0);
    }

    static Cost onHost(double products) {
        return new Cost(0, 0, 0, products);
    }

    Cost plus(Cost other) {
        return new Cost(
                products + other.products,
                bytes + other.bytes,
                hostBytes + other.hostBytes,
                hostProducts + other.hostProducts,
                startNanos + other.startNanos);
    }

    Cost times(double factor) {
        return new Cost(products * factor, bytes * factor, hostBytes * factor, hostProducts * factor, startNanos);
    }
}
