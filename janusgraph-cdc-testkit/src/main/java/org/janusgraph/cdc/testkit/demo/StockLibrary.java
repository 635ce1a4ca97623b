package org.janusgraph.cdc.testkit.demo;

import com.google.common.base.Splitter;
import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.janusgraph.cdc.testkit.stack.Classpaths;

/** A {@link Library} on the released JanusGraph jars, in a class loader that sees none of our patches. */
final class StockLibrary implements AutoCloseable {
    private final Object library;

    StockLibrary(Path properties) throws ReflectiveOperationException, MalformedURLException {
        List<URL> jars = new ArrayList<>();
        for (String entry : Splitter.on(File.pathSeparator).split(Classpaths.stockJanusGraph())) {
            jars.add(Path.of(entry).toUri().toURL());
        }
        ClassLoader stock = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        Thread thread = Thread.currentThread();
        ClassLoader own = thread.getContextClassLoader();
        thread.setContextClassLoader(stock);
        try {
            library = stock.loadClass(Library.class.getName())
                    .getConstructor(String.class)
                    .newInstance(properties.toString());
        } finally {
            thread.setContextClassLoader(own);
        }
    }

    @SuppressWarnings("unchecked")
    void run(String step) {
        ((Consumer<String>) library).accept(step);
    }

    @SuppressWarnings("unchecked")
    List<String> search(String word) {
        return ((Function<String, List<String>>) library).apply(word);
    }

    @Override
    public void close() throws Exception {
        ((AutoCloseable) library).close();
    }
}
