/** The graph's schema, read from its rows into immutable values that belong to no transaction. */
package org.janusgraph.cdc.schema;
