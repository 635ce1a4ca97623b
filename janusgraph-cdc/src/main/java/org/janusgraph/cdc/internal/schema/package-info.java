/** Keys, labels and indexes, parsed from their rows into immutable values. */
package org.janusgraph.cdc.internal.schema;
