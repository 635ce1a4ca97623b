package org.janusgraph.cdc.testkit.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Injects the one {@link Stack} of the test run, which starts on first use. A {@link GraphFixture} parameter gets a
 * captured graph that is closed with its test, or with its class if a {@code BeforeAll} method asked for it.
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
        Stack stack = context.getRoot()
                .getStore(NAMESPACE)
                .getOrComputeIfAbsent(Stack.class, key -> Unchecked.get(SharedStack::start), Stack.class);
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

    private static Stack start() throws IOException {
        if (Files.exists(WORK_DIR)) {
            try (Stream<Path> files = Files.walk(WORK_DIR)) {
                files.sorted(Comparator.reverseOrder()).forEach(file -> Unchecked.run(() -> Files.delete(file)));
            }
        }
        return Stack.start(WORK_DIR);
    }
}
