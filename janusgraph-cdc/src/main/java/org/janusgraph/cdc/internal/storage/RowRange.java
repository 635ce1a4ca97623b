package org.janusgraph.cdc.internal.storage;

import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.janusgraph.diskstorage.StaticBuffer;

/**
 * The rows whose position is above {@code after} and at most {@code upTo}. A table gives each row a position, such as
 * Cassandra's token, and scans in that order. No row has the lowest one.
 */
public final class RowRange {
    private final ToLongFunction<StaticBuffer> positions;
    public final long after;
    public final long upTo;

    private RowRange(ToLongFunction<StaticBuffer> positions, long after, long upTo) {
        this.positions = positions;
        this.after = after;
        this.upTo = upTo;
    }

    public static RowRange all(ToLongFunction<StaticBuffer> positions) {
        return new RowRange(positions, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    /** The order in which a scan meets rows. */
    public Comparator<StaticBuffer> order() {
        return Comparator.comparingLong(positions).thenComparing(Comparator.naturalOrder());
    }

    /** One of {@code count} equal parts, from 0. */
    public RowRange part(int number, int count) {
        long width = Long.divideUnsigned(upTo - after, count);
        return new RowRange(
                positions, after + number * width, number == count - 1 ? upTo : after + (number + 1) * width);
    }

    /** What is left from this row on. */
    RowRange from(StaticBuffer row) {
        return new RowRange(positions, positions.applyAsLong(row) - 1, upTo);
    }

    RowRange from(RowRange part) {
        return new RowRange(positions, part.after, upTo);
    }

    /** Into that many parts, or into single positions if it has fewer. */
    List<RowRange> split(int parts) {
        int count = Long.compareUnsigned(upTo - after, parts) < 0 ? (int) (upTo - after) : parts;
        return IntStream.range(0, count).mapToObj(number -> part(number, count)).collect(Collectors.toList());
    }

    public boolean contains(StaticBuffer row) {
        long position = positions.applyAsLong(row);
        return position > after && position <= upTo;
    }

    boolean canSplit() {
        return Long.compareUnsigned(upTo - after, 1) > 0;
    }

    @Override
    public String toString() {
        return "(" + after + ", " + upTo + "]";
    }
}
