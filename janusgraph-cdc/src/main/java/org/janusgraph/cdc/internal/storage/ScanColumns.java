package org.janusgraph.cdc.internal.storage;

import com.google.common.collect.ImmutableList;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.keycolumnvalue.SliceQuery;
import org.janusgraph.diskstorage.util.BufferUtil;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;

/** The columns that a scan asks for: named ones, or a range. */
public abstract class ScanColumns {
    private ScanColumns() {}

    abstract CellScan scan(CellTable reader, RowRange rows);

    /** The same columns in order, in several pieces, or in one if they cannot be divided. */
    abstract List<ScanColumns> split(int pieces);

    abstract boolean isRange();

    public static final SliceQuery ALL = new SliceQuery(BufferUtil.zeroBuffer(1), BufferUtil.oneBuffer(128));

    public static ScanColumns named(Collection<StaticBuffer> columns) {
        return new Named(ImmutableList.sortedCopyOf(columns));
    }

    public static ScanColumns range(SliceQuery range) {
        return new Range(range);
    }

    private static final class Named extends ScanColumns {
        private final List<StaticBuffer> columns;

        Named(List<StaticBuffer> columns) {
            this.columns = columns;
        }

        @Override
        CellScan scan(CellTable reader, RowRange rows) {
            return reader.scan(rows, columns);
        }

        @Override
        List<ScanColumns> split(int pieces) {
            return columns.stream().map(column -> new Named(List.of(column))).collect(Collectors.toList());
        }

        @Override
        boolean isRange() {
            return false;
        }
    }

    private static final class Range extends ScanColumns {
        private final SliceQuery range;

        Range(SliceQuery range) {
            this.range = range;
        }

        @Override
        CellScan scan(CellTable reader, RowRange rows) {
            return reader.scan(rows, range);
        }

        /** Columns sort as fractions do, so the bounds are padded until there are enough numbers between them. */
        @Override
        List<ScanColumns> split(int pieces) {
            int longer =
                    Math.max(range.getSliceStart().length(), range.getSliceEnd().length());
            int length = step(longer, pieces).signum() > 0 ? longer : longer + 1;
            BigInteger step = step(length, pieces);
            if (step.signum() <= 0) {
                return List.of(this);
            }
            List<ScanColumns> parts = new ArrayList<>();
            StaticBuffer start = range.getSliceStart();
            for (int i = 1; i <= pieces; i++) {
                StaticBuffer end = i == pieces
                        ? range.getSliceEnd()
                        : column(number(start, length).add(step), length);
                parts.add(new Range(new SliceQuery(start, end)));
                start = end;
            }
            return parts;
        }

        private BigInteger step(int length, int pieces) {
            return number(range.getSliceEnd(), length)
                    .subtract(number(range.getSliceStart(), length))
                    .divide(BigInteger.valueOf(pieces));
        }

        private static BigInteger number(StaticBuffer column, int length) {
            return new BigInteger(1, Arrays.copyOf(column.getBytes(0, column.length()), length));
        }

        private static StaticBuffer column(BigInteger number, int length) {
            // The extra bit keeps the leading zeros.
            byte[] bytes = number.setBit(Byte.SIZE * length).toByteArray();
            return StaticArrayBuffer.of(Arrays.copyOfRange(bytes, 1, bytes.length));
        }

        @Override
        boolean isRange() {
            return true;
        }
    }
}
