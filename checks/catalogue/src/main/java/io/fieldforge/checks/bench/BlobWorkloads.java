package io.fieldforge.checks.bench;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.kzg.CellsAndProofs;
import io.fieldforge.kzg.EthereumKzg;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Benchmarks of Ethereum's KZG, from bytes to bytes. */
final class BlobWorkloads {
    private static final int CELLS = EthereumKzg.CELLS_PER_EXT_BLOB;
    private static final int MAX_BLOBS = 4096;

    private final EthereumKzg kzg;
    private final List<byte[]> blobs;

    private BlobWorkloads(Scope scope, long count) {
        if (count > MAX_BLOBS) {
            throw new InvalidInputException("a benchmark takes at most " + MAX_BLOBS + " blobs, not " + count);
        }
        kzg = EthereumKzg.mainnet(scope.engine());
        blobs = LongStream.range(0, count)
                .mapToObj(seed -> {
                    try (FieldVector values = scope.random(Bls12381.FR, EthereumKzg.FIELD_ELEMENTS_PER_BLOB, seed)) {
                        return values.toBytes(Encoding.BIG_ENDIAN);
                    }
                })
                .toList();
    }

    static Workload<?> of(Scope scope, BenchmarkName name) {
        return switch (name.subject()) {
            case "cells" -> new BlobWorkloads(scope, name.total()).cells();
            case "recover" -> new BlobWorkloads(scope, name.total()).recovery();
            case "verify-cells" ->
                new BlobWorkloads(scope, name.rows()).verification(Math.clamp(name.length(), 1, CELLS));
            default -> throw new InvalidInputException(name.text() + ": the subject is cells, recover or verify-cells");
        };
    }

    private Workload<List<CellsAndProofs>> cells() {
        return new Workload<>(
                () -> blobs.size() == 1
                        ? List.of(kzg.computeCellsAndKzgProofs(blobs.getFirst()))
                        : kzg.computeCellsAndKzgProofs(blobs),
                this::areRight);
    }

    /** A thread for each blob, and each with its own half of the cells. */
    private Workload<List<CellsAndProofs>> recovery() {
        Random random = new Random(1);
        List<Supplier<CellsAndProofs>> calls = kzg.computeCells(blobs).stream()
                .<Supplier<CellsAndProofs>>map(cells -> {
                    long[] kept = random.longs(0, CELLS)
                            .distinct()
                            .limit(CELLS / 2)
                            .sorted()
                            .toArray();
                    ByteBuffer half = ByteBuffer.allocate(EthereumKzg.BYTES_PER_BLOB);
                    LongStream.of(kept)
                            .forEach(cell -> half.put(
                                    cells, (int) cell * EthereumKzg.BYTES_PER_CELL, EthereumKzg.BYTES_PER_CELL));
                    return () -> kzg.recoverCellsAndKzgProofs(kept, half.array());
                })
                .toList();
        ExecutorService threads =
                Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
        return new Workload<>(
                () -> calls.stream().map(call -> CompletableFuture.supplyAsync(call, threads)).toList().stream()
                        .map(CompletableFuture::join)
                        .toList(),
                this::areRight);
    }

    private Workload<Boolean> verification(int cellsOfEach) {
        Batch batch = batch(kzg.computeCellsAndKzgProofs(blobs), cellsOfEach);
        return new Workload<>(() -> batch.verify(kzg), accepted -> {
            batch.cells[batch.cells.length - 1] ^= 1;
            return accepted && !batch.verify(kzg);
        });
    }

    private boolean areRight(List<CellsAndProofs> results) {
        return batch(results, CELLS).verify(kzg);
    }

    private Batch batch(List<CellsAndProofs> results, int cellsOfEach) {
        ByteArrayOutputStream commitments = new ByteArrayOutputStream();
        ByteArrayOutputStream cells = new ByteArrayOutputStream();
        ByteArrayOutputStream proofs = new ByteArrayOutputStream();
        kzg.blobToKzgCommitment(blobs)
                .forEach(commitment ->
                        Collections.nCopies(cellsOfEach, commitment).forEach(commitments::writeBytes));
        for (CellsAndProofs result : results) {
            cells.write(result.getCells(), 0, cellsOfEach * EthereumKzg.BYTES_PER_CELL);
            proofs.write(result.getProofs(), 0, cellsOfEach * EthereumKzg.BYTES_PER_PROOF);
        }
        long[] indices = LongStream.range(0, (long) blobs.size() * cellsOfEach)
                .map(i -> i % cellsOfEach)
                .toArray();
        return new Batch(commitments.toByteArray(), indices, cells.toByteArray(), proofs.toByteArray());
    }

    private record Batch(byte[] commitments, long[] indices, byte[] cells, byte[] proofs) {
        boolean verify(EthereumKzg kzg) {
            return kzg.verifyCellKzgProofBatch(commitments, indices, cells, proofs);
        }
    }
}
