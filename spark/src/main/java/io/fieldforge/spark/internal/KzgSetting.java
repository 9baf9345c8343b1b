package io.fieldforge.spark.internal;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.compute.Engine;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.kzg.Setup;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** Ethereum's KZG on an executor, with its own setup or with that of a file. */
public record KzgSetting(@Nullable StoredFile setup, boolean insecure, Broadcast<SerializableConfiguration> access)
        implements Serializable {
    public static KzgSetting of(JavaSparkContext spark, @Nullable String setup, boolean insecure) {
        return new KzgSetting(
                setup == null ? null : StoredFile.single(spark, setup), insecure, StoredFile.access(spark));
    }

    public <T> T with(Function<EthereumKzg, T> work) {
        TaskDevice device = TaskDevice.current();
        return device.withResident(
                List.of(EthereumKzg.class, Optional.ofNullable(setup), insecure),
                64 << 20,
                () -> load(device.engine()),
                work);
    }

    private EthereumKzg load(Engine engine) {
        if (setup == null) {
            return EthereumKzg.mainnet(engine);
        }
        try (InputStream content = setup.open(access)) {
            return EthereumKzg.of(
                    engine,
                    insecure
                            ? Setup.loadInsecure(engine, Bls12381.PAIRING, content)
                            : Setup.load(engine, Bls12381.PAIRING, content));
        } catch (InvalidInputException e) {
            throw new InvalidInputException(setup.name() + ": " + e.getMessage());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
