package org.janusgraph.cdc.testkit.oracle;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.janusgraph.core.JanusGraphElement;
import org.janusgraph.graphdb.internal.ElementCategory;
import org.jspecify.annotations.Nullable;

/** A mixed index, detached from the transaction that read it. A vertex property's label is its key. */
record IndexDefinition(
        String name,
        String esIndex,
        @Nullable Path luceneFolder,
        @Nullable String solrCore,
        ElementCategory category,
        @Nullable String onlyLabel,
        List<Field> fields,
        Set<String> ignoredFields) {

    /** A TEXTSTRING key has two. */
    record Field(String name, String key, boolean multiValued, ValueEncoder encoder) {}

    boolean covers(JanusGraphElement element) {
        return category.isInstance(element) && (onlyLabel == null || onlyLabel.equals(element.label()));
    }

    boolean isMultiValued(String fieldName) {
        return fields.stream()
                .anyMatch(field -> field.multiValued() && field.name().equals(fieldName));
    }
}
