package org.janusgraph.cdc.testkit.stack;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Injects the one {@link Stack} of the test run, which starts on first use, and anew for a class that is {@link On} another layout. A {@link GraphFixture} parameter gets a
 * graph of its own that is closed with its test, or with its class if a {@code BeforeAll} method asked for it.
 */
public final class SharedStack implements ParameterResolver, AfterEachCallback {
    private static final Namespace NAMESPACE = Namespace.create(SharedStack.class);
    private static final Path WORK_DIR = Path.of("target", "stack");

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return type == Stack.class || type == GraphFixture.class;
    }

    // JUnit closes what is in a store when the store's context ends.
    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Stack stack = stackFor(context);
        if (parameter.getParameter().getType() == Stack.class) {
            return stack;
        }
        String name = context.getTestMethod()
                .map(method -> method.getName())
                .orElseGet(() -> context.getRequiredTestClass().getSimpleName());
        return context.getStore(NAMESPACE).getOrComputeIfAbsent(context.getUniqueId(), key -> stack.newGraph(name));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Stack stack = context.getRoot().getStore(NAMESPACE).get(Stack.class, Stack.class);
        if (stack != null) {
            stack.startStoppedServers();
        }
    }

    private static Stack stackFor(ExtensionContext context) {
        On on = context.getRequiredTestClass().getAnnotation(On.class);
        Layout layout = on == null ? Layout.STANDARD : on.value();
        ExtensionContext.Store store = context.getRoot().getStore(NAMESPACE);
        Stack running = store.get(Stack.class, Stack.class);
        if (running != null && running.layout() != layout) {
            store.remove(Stack.class, Stack.class).close();
        }
        return store.getOrComputeIfAbsent(Stack.class, key -> Unchecked.get(() -> start(layout)), Stack.class);
    }

    private static Stack start(Layout layout) throws IOException {
        Path folder = WORK_DIR.resolve(layout.name().toLowerCase(Locale.ROOT));
        if (Files.exists(folder)) {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        return Stack.start(folder, layout, Connector.OURS);
    }
}
