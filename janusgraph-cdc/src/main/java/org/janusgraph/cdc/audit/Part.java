package org.janusgraph.cdc.audit;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.janusgraph.cdc.graph.TokenRange;

/** A piece of a scan that can be done alone, in any order, and again. */
public final class Part {
    /** Enough to keep the threads busy to the end, and to lose little when a run is killed. */
    private static final int RANGES = 64;

    final String name;
    private final Function<Report, CompletableFuture<?>> work;

    /** @param work scans, and returns what is still to happen after that */
    Part(String name, Function<Report, CompletableFuture<?>> work) {
        this.name = name;
        this.work = work;
    }

    static List<Part> ofRanges(TokenRange whole, BiFunction<TokenRange, Report, CompletableFuture<?>> work) {
        return IntStream.range(0, RANGES)
                .mapToObj(i -> new Part("graph " + i, report -> work.apply(whole.part(i, RANGES), report)))
                .collect(Collectors.toList());
    }

    /** The same work under another name, for a job that has two passes over the graph. */
    Part prefixed(String prefix) {
        return new Part(prefix + name, work);
    }

    public CompletableFuture<Report> run() {
        Report report = new Report();
        return work.apply(report).thenApply(done -> report);
    }

    /** The same in every process, so that workers can divide the parts without talking to each other. */
    public int number() {
        return name.hashCode() & Integer.MAX_VALUE;
    }
}
