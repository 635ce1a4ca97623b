package org.janusgraph.cdc.internal.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Sets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.core.Cardinality;

/** A document's live fields, in a form in which equal means "searches cannot tell them apart". */
public final class StoredDocument {
    private static final String EXACT_TWIN_SUFFIX = "__STRING";
    /** A stored format: epoch milliseconds, present only in documents with a cell that expires. */
    private static final String EXPIRY_FIELD = "cdc_expires_at";

    private final Map<String, Object> fields = new TreeMap<>();
    private final boolean expires;
    private final String expiryField;
    private final JsonNode json;

    /** @param source a missing node if there is no document */
    public StoredDocument(ManagedIndex index, JsonNode source) {
        this(index, source, source.has(expiryFieldOf(index)));
    }

    public StoredDocument(ManagedIndex index, JsonNode source, boolean expires) {
        this.expires = expires;
        this.expiryField = expiryFieldOf(index);
        this.json = source;
        for (ManagedIndex.Field field : index.fields()) {
            for (String name : namesOf(field.name())) {
                JsonNode value = source.path(name);
                if (field.key().cardinality() != Cardinality.SINGLE && value.isArray()) {
                    // A synchronous update leaves values in another order, and an empty list where the last one went.
                    if (!value.isEmpty()) {
                        fields.put(name, HashMultiset.create(value));
                    }
                } else if (!value.isMissingNode() && !value.isNull()) {
                    fields.put(name, value);
                }
            }
        }
    }

    /** A key that is mapped both as text and as a string has two fields. */
    public static List<String> namesOf(String field) {
        return List.of(field, field + EXACT_TWIN_SUFFIX);
    }

    /** The user may have a key of the usual name. */
    public static String expiryFieldOf(ManagedIndex index) {
        String name = EXPIRY_FIELD;
        while (index.fieldNames().contains(name)) {
            name += "_";
        }
        return name;
    }

    public boolean isEmpty() {
        return fields.isEmpty();
    }

    /** Whether there is a document at all, even one that shows none of the graph's fields. */
    public boolean exists() {
        return !json.isMissingNode();
    }

    /** Whether it shows nobody's fields. */
    public boolean isBlank() {
        return json.isEmpty();
    }

    public JsonNode json() {
        return json;
    }

    /** The same document, as another graph's index would read it. */
    public StoredDocument asOf(ManagedIndex other) {
        return new StoredDocument(other, json, expires);
    }

    public boolean sharesAValueWith(StoredDocument other) {
        return !Collections.disjoint(fields.entrySet(), other.fields.entrySet());
    }

    /** The same text for two documents only if they have no {@link #differences}. */
    public String content() {
        return fields + " " + expires;
    }

    /**
     * The fields in which {@code actual} differs from this, each with a hash of the two values.
     *
     * @param withExpiry whether a document that would never be found due differs too
     */
    public Map<String, Integer> differences(StoredDocument actual, boolean withExpiry) {
        Map<String, Integer> differing = new TreeMap<>();
        if (!fields.equals(actual.fields)) {
            for (String name : Sets.union(fields.keySet(), actual.fields.keySet())) {
                if (!Objects.equals(fields.get(name), actual.fields.get(name))) {
                    differing.put(name, Objects.hash(fields.get(name), actual.fields.get(name)));
                }
            }
        }
        if (withExpiry && expires && !actual.expires) {
            differing.put(expiryField, 0);
        }
        return differing;
    }
}
