package org.janusgraph.cdc.capture.read;

import com.datastax.oss.driver.api.core.DriverException;
import java.io.IOException;
import java.time.Duration;
import org.apache.cassandra.db.Mutation;
import org.apache.cassandra.db.commitlog.CommitLogDescriptor;
import org.apache.cassandra.db.commitlog.CommitLogPosition;
import org.apache.cassandra.db.commitlog.CommitLogReadHandler;
import org.apache.cassandra.db.commitlog.CommitLogReader;
import org.apache.cassandra.io.FSError;
import org.apache.cassandra.schema.SchemaConstants;
import org.janusgraph.cdc.capture.segment.Segment;
import org.jspecify.annotations.Nullable;

/** Passes a stretch of one segment from Cassandra's reader to the connector, and watches both. */
public final class SegmentReader {
    /** Bounds what a restart repeats, and how long a working capture shows no progress. */
    private static final int STRETCH_BYTES = 4 << 20;
    /** Cassandra logs a change of schema a moment before it can be queried. */
    private static final Duration SCHEMA_SETTLES = Duration.ofSeconds(2);

    private final TableCatalog tables;
    private final CommitLogReadHandler connector;
    private long lastSegment;
    private long schemaSettledNanos;

    /**
     * @param position the end of the last mutation that was queued, or of all that may be read
     * @param problem why some mutations were not queued; it never quotes one
     * @param hidesTheRest whether the problem stands before all later writes to the segment too
     */
    public record Stretch(int position, @Nullable String problem, boolean hidesTheRest) {}

    public SegmentReader(Connector connector) {
        this.tables = connector.tables;
        this.connector = connector.newHandler();
    }

    /** @throws DriverException if the schema is needed and the node does not answer */
    public Stretch read(Segment segment, int from) {
        Pass pass = new Pass(segment, from);
        // A change of schema may lie in a segment that Cassandra never gave us.
        if (segment.id() != lastSegment) {
            pass.schemaChanged();
        } else if (System.nanoTime() - schemaSettledNanos < 0) {
            pass.refreshSchema();
        }
        lastSegment = segment.id();
        CommitLogReader reader = new CommitLogReader();
        try {
            reader.readCommitLogSegment(
                    pass,
                    new org.apache.cassandra.io.util.File(segment.log()),
                    new CommitLogPosition(segment.id(), from),
                    false);
            pass.position = segment.end();
        } catch (Enough enough) {
            pass.position = enough.position;
        } catch (DriverException e) {
            if (pass.position == from) {
                throw e;
            }
            // The next pass fails before it has queued anything, so an outage repeats no record.
        } catch (IOException | RuntimeException | FSError | AssertionError e) {
            pass.problem = e.getClass().getSimpleName() + " while reading it";
            pass.hidesTheRest = true;
            pass.position = segment.end();
        }
        if (reader.getInvalidMutations().stream().anyMatch(unknown -> tables.isCaptured(unknown.getKey()))) {
            pass.problem = "it holds a captured table that the connector cannot read";
        }
        return new Stretch(pass.position, pass.problem, pass.hidesTheRest);
    }

    /** Cassandra's reader has no other way to be stopped at a position. */
    private static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1;

        final int position;

        Enough(int position) {
            super(null, null, false, false);
            this.position = position;
        }
    }

    private final class Pass implements CommitLogReadHandler {
        private final Segment segment;
        private final int from;
        private boolean refreshed;
        int position;

        @Nullable
        String problem;

        boolean hidesTheRest;

        Pass(Segment segment, int from) {
            this.segment = segment;
            this.from = from;
            this.position = from;
        }

        @Override
        public void handleMutation(Mutation mutation, int size, int end, CommitLogDescriptor descriptor) {
            if (end > segment.end()) {
                throw new Enough(segment.end());
            }
            if (mutation.getKeyspaceName().equals(SchemaConstants.SCHEMA_KEYSPACE_NAME)) {
                schemaChanged();
            }
            try {
                connector.handleMutation(mutation, size, end, descriptor);
            } catch (RuntimeException e) {
                problem = "the connector cannot convert the mutation that ends at " + end;
            }
            position = end;
            if (end - from > STRETCH_BYTES) {
                throw new Enough(end);
            }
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

        @Override
        public boolean shouldSkipSegmentOnError(CommitLogReadException error) {
            handleUnrecoverableError(error);
            return false;
        }

        @Override
        public void handleUnrecoverableError(CommitLogReadException error) {
            problem = "it is damaged (" + error.reason + ")";
            hidesTheRest |= error.reason == CommitLogReadErrorReason.UNRECOVERABLE_DESCRIPTOR_ERROR;
        }
    }
}
