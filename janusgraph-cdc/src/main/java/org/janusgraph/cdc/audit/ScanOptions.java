package org.janusgraph.cdc.audit;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.function.Consumer;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.jspecify.annotations.Nullable;

/** How much to scan, and how fast. The defaults are everything, at full speed, with no way to resume. */
public final class ScanOptions {
    private Set<String> indexes = Set.of();
    private int shard = 1;
    private int shards = 1;
    private double rate = Double.POSITIVE_INFINITY;
    private Duration settleTime = Duration.ofSeconds(3);
    private boolean sample;
    private boolean allowMassDelete;

    private @Nullable Path resumeFile;

    private Consumer<String> progress = line -> {};

    /** Only these mixed indexes, by name. */
    public ScanOptions indexes(Collection<String> names) {
        indexes = Set.copyOf(names);
        return this;
    }

    /** Only one of {@code count} parts of the graph, numbered from 1. */
    public ScanOptions shard(int number, int count) {
        if (number < 1 || number > count) {
            throw new CdcConfigurationException(
                    "A shard is numbered from 1 to the number of shards, unlike " + number + "/" + count + ".");
        }
        shard = number;
        shards = count;
        return this;
    }

    public ScanOptions rate(double elementsPerSecond) {
        if (!(elementsPerSecond > 0)) {
            throw new CdcConfigurationException("The rate must be above 0, but is " + elementsPerSecond + ".");
        }
        rate = elementsPerSecond;
        return this;
    }

    /** How long a difference must last to count as drift rather than as a change on its way. */
    public ScanOptions settleTime(Duration time) {
        settleTime = time;
        return this;
    }

    /** Makes a verify look at a few thousand elements and documents only. */
    public ScanOptions sample(boolean only) {
        sample = only;
        return this;
    }

    /** Lets a repair go on even if most of an index's documents have no element. */
    public ScanOptions allowMassDelete(boolean allow) {
        allowMassDelete = allow;
        return this;
    }

    /** Keeps the progress in this file, and carries on from it if the same job was cut short. */
    public ScanOptions resumeFile(Path file) {
        resumeFile = file;
        return this;
    }

    /** Gets a line every few seconds, with the rate and the time left. */
    public ScanOptions progress(Consumer<String> lines) {
        progress = lines;
        return this;
    }

    public Set<String> indexes() {
        return indexes;
    }

    public int shard() {
        return shard;
    }

    public int shards() {
        return shards;
    }

    public double rate() {
        return rate;
    }

    public Duration settleTime() {
        return settleTime;
    }

    public boolean sample() {
        return sample;
    }

    public boolean allowMassDelete() {
        return allowMassDelete;
    }

    public @Nullable Path resumeFile() {
        return resumeFile;
    }

    public Consumer<String> progress() {
        return progress;
    }
}
