package org.janusgraph.cdc.internal.schema;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.janusgraph.core.schema.Parameter;
import org.janusgraph.core.schema.SchemaStatus;
import org.janusgraph.diskstorage.indexing.KeyInformation;
import org.janusgraph.graphdb.database.util.IndexRecordUtil;
import org.janusgraph.graphdb.idmanagement.IDManager;
import org.janusgraph.graphdb.internal.ElementCategory;
import org.janusgraph.graphdb.types.ParameterIndexField;
import org.janusgraph.graphdb.types.TypeDefinitionCategory;
import org.jspecify.annotations.Nullable;

/** One mixed index that the worker maintains, as of one reading of the schema. */
public final class ManagedIndex {
    private static final long ANY = 0;

    private final long id;
    private final String name;
    private final String backingIndex;
    private final String store;
    private final ElementCategory category;
    private final long constraint;
    private final Map<Long, Field> allFields = new TreeMap<>();
    private final List<Field> fields;
    private final Map<String, KeyInformation> fieldsByName = new HashMap<>();

    private @Nullable String conflict;

    /** One key of an index. */
    public static final class Field {
        private final StoredType key;
        private final String name;
        private final ParameterIndexField definition;

        private Field(StoredType key, Parameter<?>[] parameters) {
            this.key = key;
            this.definition = ParameterIndexField.of(key, parameters);
            this.name = IndexRecordUtil.key2Field(definition);
        }

        public StoredType key() {
            return key;
        }

        public String name() {
            return name;
        }

        private boolean isLive() {
            return definition.getStatus() != SchemaStatus.DISABLED && definition.getStatus() != SchemaStatus.DISCARDED;
        }
    }

    ManagedIndex(SchemaRow row, TypeCatalog types, @Nullable ManagedIndex previous) {
        id = row.id;
        name = row.name;
        backingIndex = row.definition.getValue(TypeDefinitionCategory.BACKING_INDEX, String.class);
        store = row.definition.getValue(TypeDefinitionCategory.INDEXSTORE_NAME, String.class);
        category = row.definition.getValue(TypeDefinitionCategory.ELEMENT_CATEGORY, ElementCategory.class);
        if (previous != null) {
            // A key never leaves an index. It only seems to, between the two halves of a change of status.
            allFields.putAll(previous.allFields);
        }
        long only = ANY;
        for (SchemaRow.Link link : row.links) {
            if (link.description.getCategory() == TypeDefinitionCategory.INDEX_FIELD) {
                allFields.put(link.target, new Field(types.get(link.target), (Parameter<?>[])
                        link.description.getModifier()));
            } else if (link.description.getCategory() == TypeDefinitionCategory.INDEX_SCHEMA_CONSTRAINT) {
                only = link.target;
            }
        }
        constraint = only;
        fields = allFields.values().stream().filter(Field::isLive).collect(Collectors.toUnmodifiableList());
        allFields
                .values()
                .forEach(field -> fieldsByName.put(field.name, IndexRecordUtil.getKeyInformation(field.definition)));
    }

    void sharesStoreWith(Collection<ManagedIndex> sharing) {
        conflict = "the mixed indexes " + sharing
                + " share one search index, where each would erase the other's documents; disable all but one";
    }

    /** Why it must not be written to, if another index has the same store. */
    public Optional<String> conflict() {
        return Optional.ofNullable(conflict);
    }

    public long id() {
        return id;
    }

    public String name() {
        return name;
    }

    public String backingIndex() {
        return backingIndex;
    }

    /** The index's name in its back end, which a rename leaves as it was. */
    public String store() {
        return store;
    }

    public ElementCategory category() {
        return category;
    }

    /** Whether elements of this label, or properties of this key, belong in the index. */
    public boolean accepts(long labelOrKeyId) {
        return constraint == ANY || constraint == labelOrKeyId;
    }

    /** The one label or key that it is limited to, if any. */
    public OptionalLong constraint() {
        return constraint == ANY ? OptionalLong.empty() : OptionalLong.of(constraint);
    }

    /** Whether an edge of this label, or a property of this key, can have a document in it. */
    public boolean holdsRelationsOf(long typeId) {
        return accepts(typeId)
                && category
                        == (IDManager.VertexIDType.EdgeLabel.is(typeId)
                                ? ElementCategory.EDGE
                                : ElementCategory.PROPERTY);
    }

    /** Of all its keys, disabled ones too. */
    public Set<SchemaStatus> statuses() {
        return allFields.values().stream()
                .map(field -> field.definition.getStatus())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Of all its keys, disabled ones too. */
    public Set<String> fieldNames() {
        return Collections.unmodifiableSet(fieldsByName.keySet());
    }

    /** The fields that are not disabled. */
    public List<Field> fields() {
        return fields;
    }

    public KeyInformation.StoreRetriever fieldInformation() {
        return fieldsByName::get;
    }

    @Override
    public String toString() {
        return name;
    }
}
