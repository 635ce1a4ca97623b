package org.janusgraph.cdc.graph;

import com.datastax.oss.driver.internal.core.metadata.token.Murmur3Token;
import com.datastax.oss.driver.internal.core.metadata.token.Murmur3TokenFactory;
import org.janusgraph.diskstorage.StaticBuffer;

/** The rows whose Murmur3 token is above {@code after} and at most {@code upTo}. No row has the lowest token. */
public final class TokenRange {
    public static final TokenRange ALL = new TokenRange(Long.MIN_VALUE, Long.MAX_VALUE);

    private static final Murmur3TokenFactory TOKENS = new Murmur3TokenFactory();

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
    public TokenRange from(StaticBuffer row) {
        return new TokenRange(tokenOf(row) - 1, upTo);
    }

    public boolean contains(StaticBuffer row) {
        long token = tokenOf(row);
        return token > after && token <= upTo;
    }

    public boolean canSplit() {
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
