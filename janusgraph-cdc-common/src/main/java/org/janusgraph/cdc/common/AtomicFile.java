package org.janusgraph.cdc.common;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** A file that a kill never leaves half written. */
public final class AtomicFile {
    private AtomicFile() {}

    public static void write(Path file, byte[] content) throws IOException {
        Files.move(Files.write(Path.of(file + ".next"), content), file, StandardCopyOption.ATOMIC_MOVE);
    }
}
