package org.janusgraph.cdc.testkit.stack;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder for a stack that goes with this JVM, on Ctrl-C too. */
public final class ScratchFolder implements AutoCloseable {
    private final Path path;
    private volatile boolean kept;

    public ScratchFolder(String prefix) {
        path = Unchecked.get(() -> Files.createTempDirectory(prefix));
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "delete-scratch-folder"));
    }

    /** For a post-mortem. */
    public void keep() {
        kept = true;
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() {
        ChildJvm.killAll();
        if (!kept && Files.exists(path)) {
            Unchecked.run(() -> MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE));
        }
    }
}
