package org.janusgraph.cdc.capture.read;

import com.datastax.oss.driver.api.core.DriverException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.UUID;
import org.apache.cassandra.db.Mutation;
import org.apache.cassandra.db.commitlog.CommitLogDescriptor;
import org.apache.cassandra.db.commitlog.CommitLogReadHandler;
import org.apache.cassandra.db.partitions.PartitionUpdate;
import org.apache.cassandra.db.rows.DeserializationHelper;
import org.apache.cassandra.io.FSError;
import org.apache.cassandra.io.util.DataInputBuffer;
import org.apache.cassandra.utils.vint.VIntCoding;
import org.janusgraph.cdc.capture.kafka.LostChanges;
import org.janusgraph.cdc.capture.segment.Segment;
import org.jspecify.annotations.Nullable;

/** Passes some of one segment's captured mutations to the connector, and watches what becomes of them. */
public final class SegmentReader {
    /** Bounds what a restart repeats, and how long a working capture shows no progress. */
    private static final int BYTES_PER_READ = 4 << 20;
    /** A collection of small values grows twentyfold in memory. An edgestore has none. */
    private static final int OTHER_TABLES_MAX_BYTES = 8 << 20;
    /** Cassandra logs a change of schema a moment before it can be queried. */
    private static final Duration SCHEMA_SETTLES = Duration.ofSeconds(2);

    private final TableCatalog tables;
    private final CommitLogReadHandler connector;
    private long lastSegment;
    private long schemaSettledNanos;

    /**
     * @param position the end of the last mutation that was queued, or of all that may be read
     * @param damage why some of the log could not be read; another read may succeed
     * @param hidesTheRest whether the damage stands before all later writes to the segment too
     */
    public record Result(
            int position,
            @Nullable LostChanges lost,
            @Nullable String damage,
            boolean hidesTheRest) {}

    public SegmentReader(ConnectorContext connector) {
        this.tables = connector.tables;
        this.connector = connector.newHandler();
    }

    /** @throws DriverException if the schema is needed and the node does not answer */
    public Result read(Segment segment, int from) {
        Pass pass = new Pass(from);
        // A change of schema may lie in a segment that Cassandra never gave us.
        if (segment.id() != lastSegment) {
            pass.schemaChanged();
        } else if (System.nanoTime() - schemaSettledNanos < 0) {
            pass.refreshSchema();
        }
        lastSegment = segment.id();
        try (LogEntries entries = new LogEntries(segment, from)) {
            int position = entries.visitAll(pass) ? segment.end() : pass.position;
            if (position == from && pass.outage != null) {
                throw pass.outage;
            }
            return new Result(position, pass.lost, entries.damage(), entries.hidesTheRest());
        } catch (DriverException e) {
            throw e;
        } catch (IOException | RuntimeException | FSError | AssertionError e) {
            return new Result(segment.end(), pass.lost, e.getClass().getSimpleName() + " while reading it", true);
        }
    }

    private final class Pass implements LogEntries.Visitor {
        private final int from;
        private boolean refreshed;
        int position;

        @Nullable
        LostChanges lost;

        @Nullable
        DriverException outage;

        Pass(int from) {
            this.from = from;
            this.position = from;
        }

        @Override
        public boolean visit(byte[] bytes, int size, int end, CommitLogDescriptor descriptor) {
            try {
                take(bytes, size, end, descriptor);
            } catch (DriverException e) {
                // The next pass fails before it has queued anything, so an outage repeats no record.
                outage = e;
                return false;
            }
            position = end;
            return end - from <= BYTES_PER_READ;
        }

        /** A mutation begins with how many tables of one keyspace it changes, and the id of the first. */
        private void take(byte[] bytes, int size, int end, CommitLogDescriptor descriptor) {
            ByteBuffer start = ByteBuffer.wrap(bytes);
            long count = VIntCoding.getUnsignedVInt(start, 0);
            start.position(VIntCoding.computeUnsignedVIntSize(count));
            UUID first = new UUID(start.getLong(), start.getLong());
            boolean single = count == 1;
            if (TableCatalog.isSchemaTable(first)) {
                schemaChanged();
                return;
            }
            if (single ? !tables.isCaptured(first) : tables.isInUncapturedKeyspace(first)) {
                return;
            }
            boolean ofGraph =
                    single ? tables.isEdgestore(first) : size > bytes.length || tables.namesAnEdgestore(bytes);
            int limit = ofGraph ? LogEntries.MAX_BYTES : OTHER_TABLES_MAX_BYTES;
            if (size > limit) {
                lose("the mutation that ends at " + end + " is larger than " + (limit >> 20) + " MiB", ofGraph);
                return;
            }
            Mutation mutation;
            try (DataInputBuffer in = new DataInputBuffer(bytes)) {
                mutation = Mutation.serializer.deserialize(
                        in, descriptor.getMessagingVersion(), DeserializationHelper.Flag.LOCAL);
            } catch (IOException | RuntimeException | AssertionError e) {
                // What is left is a mutation of tables that have been dropped.
                if (ofGraph || tables.isCaptured(first)) {
                    lose("the mutation that ends at " + end + " cannot be parsed", ofGraph);
                }
                return;
            }
            // One by one, so that no table's failure takes another's rows with it.
            for (PartitionUpdate update : mutation.getPartitionUpdates()) {
                UUID table = update.metadata().id.asUUID();
                if (tables.isCaptured(table) && !convert(update, size, end, descriptor)) {
                    lose("the connector cannot convert a change of " + update.metadata(), tables.isEdgestore(table));
                }
            }
        }

        private boolean convert(PartitionUpdate update, int size, int end, CommitLogDescriptor descriptor) {
            try {
                // The connector would skip it in silence.
                if (!tables.hasRecordForm(update.metadata().id.asUUID())) {
                    return false;
                }
                connector.handleMutation(new Mutation(update), size, end, descriptor);
                return true;
            } catch (RuntimeException | AssertionError e) {
                return false;
            }
        }

        private void lose(String reason, boolean ofGraph) {
            lost = LostChanges.worse(lost, new LostChanges(reason, ofGraph));
        }

        void schemaChanged() {
            refreshSchema();
            schemaSettledNanos = System.nanoTime() + SCHEMA_SETTLES.toNanos();
        }

        /** Once is enough: every write of this pass was in the log before it began. */
        void refreshSchema() {
            if (!refreshed) {
                tables.refresh();
                refreshed = true;
            }
        }
    }
}
