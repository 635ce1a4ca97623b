package org.janusgraph.cdc.internal.scan;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.janusgraph.cdc.internal.storage.RowRange;

/** A piece of a scan that can be done alone, in any order, and again. */
final class ScanPart {
    /** Enough to keep the threads busy to the end, and to lose little when a run is killed. */
    private static final int RANGES = 64;

    final String name;
    private final Function<Tally, CompletableFuture<?>> work;

    /** @param work scans, and returns what is still to happen after that */
    ScanPart(String name, Function<Tally, CompletableFuture<?>> work) {
        this.name = name;
        this.work = work;
    }

    static List<ScanPart> ofRanges(RowRange whole, BiFunction<RowRange, Tally, CompletableFuture<?>> work) {
        return IntStream.range(0, RANGES)
                .mapToObj(i -> new ScanPart("graph " + i, tally -> work.apply(whole.part(i, RANGES), tally)))
                .collect(Collectors.toList());
    }

    /** The same work under another name, for a job that has two passes over the graph. */
    ScanPart prefixed(String prefix) {
        return new ScanPart(prefix + name, work);
    }

    CompletableFuture<Tally> run() {
        Tally tally = new Tally();
        return work.apply(tally).thenApply(done -> tally);
    }

    /** Does nothing unless the test passes when its turn comes. Its number is the same in every process. */
    ScanPart onlyIf(IntPredicate ofNumber) {
        return new ScanPart(
                name,
                tally -> ofNumber.test(name.hashCode() & Integer.MAX_VALUE)
                        ? work.apply(tally)
                        : CompletableFuture.completedFuture(true));
    }
}
