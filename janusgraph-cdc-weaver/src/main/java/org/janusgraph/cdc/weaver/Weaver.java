package org.janusgraph.cdc.weaver;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.modifier.FieldManifestation;
import net.bytebuddy.description.modifier.Visibility;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.implementation.FieldAccessor;
import net.bytebuddy.matcher.ElementMatcher;
import net.bytebuddy.matcher.ElementMatchers;
import net.bytebuddy.pool.TypePool;

/** Rewrites the unpacked classes of a released jar in place. A missing hook point fails the build. */
public final class Weaver {
    private final Path classes;
    private final ClassFileLocator locator;
    private final TypePool types;
    private final Map<String, DynamicType.Builder<?>> edits = new LinkedHashMap<>();

    /**
     * @param classes the folder that holds the unpacked classes
     * @param loader sees their dependencies and the advice
     */
    public Weaver(Path classes, ClassLoader loader) {
        this.classes = classes;
        this.locator = new ClassFileLocator.Compound(
                new ClassFileLocator.ForFolder(classes.toFile()), ClassFileLocator.ForClassLoader.of(loader));
        this.types = TypePool.Default.of(locator);
    }

    /** Inlines {@code advice} into the one method of that name ({@code <init>} for a constructor) and arity. */
    public Weaver advise(String type, String method, int parameters, Class<?> advice) {
        return advise(type, method, ElementMatchers.takesArguments(parameters), advice);
    }

    /** The same, for overloads of equal arity. */
    public Weaver advise(String type, String method, List<Class<?>> parameters, Class<?> advice) {
        return advise(type, method, ElementMatchers.takesArguments(parameters.toArray(new Class<?>[0])), advice);
    }

    private Weaver advise(String type, String method, ElementMatcher<MethodDescription> signature, Class<?> advice) {
        ElementMatcher<MethodDescription> hookPoint =
                candidate -> candidate.getInternalName().equals(method) && signature.matches(candidate);
        int found = types.describe(type)
                .resolve()
                .getDeclaredMethods()
                .filter(hookPoint)
                .size();
        if (found != 1) {
            throw new IllegalStateException(String.format(
                    "Expected one hook point %s.%s for %s, found %d", type, method, advice.getSimpleName(), found));
        }
        Advice inlined = Advice.to(types.describe(advice.getName()).resolve(), locator);
        return edit(type, builder -> builder.visit(inlined.on(hookPoint)));
    }

    /** Adds an interface that has only default methods. */
    public Weaver implement(String type, Class<?> mixin) {
        return edit(type, builder -> builder.implement(mixin));
    }

    /** Adds a field, and an interface that consists of the field's getter and setter. */
    public Weaver addField(String type, String name, Class<?> fieldType, Class<?> accessors) {
        return edit(
                type,
                builder -> builder.defineField(name, fieldType, Visibility.PRIVATE, FieldManifestation.VOLATILE)
                        .implement(accessors)
                        .intercept(FieldAccessor.ofField(name)));
    }

    public void save() throws IOException {
        for (DynamicType.Builder<?> builder : edits.values()) {
            builder.make(types).saveIn(classes.toFile());
        }
    }

    private Weaver edit(String type, UnaryOperator<DynamicType.Builder<?>> change) {
        DynamicType.Builder<?> builder = edits.computeIfAbsent(
                type, name -> new ByteBuddy().redefine(types.describe(name).resolve(), locator));
        edits.put(type, change.apply(builder));
        return this;
    }
}
