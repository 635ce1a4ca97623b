package org.janusgraph.cdc.capture.segment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SegmentTest {
    @Test
    void keptSegmentsCannotFillTheCommitLogsDisk(@TempDir Path cdcRaw, @TempDir Path kept) throws IOException {
        for (int id = 1; id <= 20; id++) {
            Files.writeString(cdcRaw.resolve("CommitLog-7-" + id + ".log"), "");
            Files.writeString(cdcRaw.resolve("CommitLog-7-" + id + "_cdc.idx"), "0\nCOMPLETED");
        }

        for (Segment segment : Segment.allIn(cdcRaw)) {
            segment.moveTo(kept);
        }

        assertThat(Segment.allIn(kept)).extracting(Segment::id).containsExactly(13L, 14L, 15L, 16L, 17L, 18L, 19L, 20L);
    }
}
