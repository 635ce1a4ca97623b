package org.janusgraph.cdc.internal.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.feed.FeedEvent;
import org.janusgraph.util.system.IOUtils;

/** Appends whole lines. If a kill cuts a write short, the next start takes the piece back and sends it again. */
public final class FileOutput implements FeedOutput {
    private static final byte[] LINE_START = "{\"meta\":".getBytes(UTF_8);
    /** A kill can stop a write between two pages, so short ones are all but never cut. */
    private static final int WRITE_BYTES = 64 << 10;

    private final FileOutputStream out;
    private final String name;
    private final boolean durable;

    private FileOutput(FileOutputStream out, String name, boolean durable) {
        this.out = out;
        this.name = name;
        this.durable = durable;
    }

    /** Not {@code System.out}, which would swallow the failure of a closed pipe while offsets move on. */
    public static FileOutput standardOutput() {
        return new FileOutput(new FileOutputStream(FileDescriptor.out), "standard output", false);
    }

    public static FileOutput open(Path file) {
        FileOutputStream out = null;
        try {
            out = new FileOutputStream(file.toFile(), true);
            boolean regular = Files.isRegularFile(file);
            if (regular) {
                // Closing any other handle on the file would release the lock, so look first.
                long length = Files.size(file);
                long whole = lengthOfWholeLines(file);
                if (out.getChannel().tryLock() == null || Files.size(file) != length) {
                    throw new IOException("another feed is writing to it");
                }
                out.getChannel().truncate(whole);
            }
            return new FileOutput(out, file.toString(), regular);
        } catch (IOException | OverlappingFileLockException e) {
            IOUtils.closeQuietly(out);
            throw unusable(file.toString(), e);
        }
    }

    private static long lengthOfWholeLines(Path file) throws IOException {
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            long whole = 0;
            byte[] block = new byte[0];
            for (long start = in.length(); start > 0 && whole == 0; ) {
                block = new byte[(int) Math.min(start, WRITE_BYTES)];
                start -= block.length;
                in.seek(start);
                in.readFully(block);
                int lineEnd = Bytes.lastIndexOf(block, (byte) '\n');
                whole = lineEnd < 0 ? 0 : start + lineEnd + 1;
            }
            byte[] rest = new byte[(int) Math.min(LINE_START.length, in.length() - whole)];
            in.seek(whole);
            in.readFully(rest);
            if (Bytes.indexOf(LINE_START, rest) != 0) {
                throw new IOException("it ends in text that is not the feed's");
            }
            return whole;
        }
    }

    @Override
    public void write(List<FeedEvent> events) {
        try {
            ByteArrayOutputStream lines = new ByteArrayOutputStream(2 * WRITE_BYTES);
            for (FeedEvent event : events) {
                lines.writeBytes(event.bytes());
                lines.write('\n');
                if (lines.size() >= WRITE_BYTES) {
                    lines.writeTo(out);
                    lines.reset();
                }
            }
            lines.writeTo(out);
            if (durable) {
                out.getFD().sync();
            }
        } catch (IOException e) {
            throw unusable(name, e);
        }
    }

    private static CdcConfigurationException unusable(String name, Exception cause) {
        return new CdcConfigurationException(
                "Cannot write the feed to " + name + ": " + ExceptionUtils.getRootCauseMessage(cause), cause);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(out);
    }
}
