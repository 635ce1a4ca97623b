package org.janusgraph.cdc.graph;

import com.datastax.oss.driver.internal.core.metadata.token.Murmur3Token;
import com.datastax.oss.driver.internal.core.metadata.token.Murmur3TokenFactory;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.janusgraph.diskstorage.StaticBuffer;

/** The rows whose Murmur3 token is above {@code after} and at most {@code upTo}. No row has the lowest token. */
public final class TokenRange {
    public static final TokenRange ALL = new TokenRange(Long.MIN_VALUE, Long.MAX_VALUE);

    private static final Murmur3TokenFactory TOKENS = new Murmur3TokenFactory();

    /** The order in which a scan meets rows. */
    public static final Comparator<StaticBuffer> ROW_ORDER =
            Comparator.comparingLong(TokenRange::tokenOf).thenComparing(Comparator.naturalOrder());

    final long after;
    final long upTo;

    private TokenRange(long after, long upTo) {
        this.after = after;
        this.upTo = upTo;
    }

    /** One of {@code count} equal parts, from 0. */
    public TokenRange part(int number, int count) {
        long width = Long.divideUnsigned(upTo - after, count);
        return new TokenRange(after + number * width, number == count - 1 ? upTo : after + (number + 1) * width);
    }

    /** What is left from this row on. */
    TokenRange from(StaticBuffer row) {
        return new TokenRange(tokenOf(row) - 1, upTo);
    }

    TokenRange from(TokenRange part) {
        return new TokenRange(part.after, upTo);
    }

    /** Into that many parts, or into single tokens if it has fewer. */
    List<TokenRange> split(int parts) {
        int count = Long.compareUnsigned(upTo - after, parts) < 0 ? (int) (upTo - after) : parts;
        return IntStream.range(0, count).mapToObj(number -> part(number, count)).collect(Collectors.toList());
    }

    public boolean contains(StaticBuffer row) {
        long token = tokenOf(row);
        return token > after && token <= upTo;
    }

    boolean canSplit() {
        return Long.compareUnsigned(upTo - after, 1) > 0;
    }

    private static long tokenOf(StaticBuffer row) {
        return ((Murmur3Token) TOKENS.hash(row.asByteBuffer())).getValue();
    }

    @Override
    public String toString() {
        return "(" + after + ", " + upTo + "]";
    }
}
