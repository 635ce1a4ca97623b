/** The index adapter for Lucene. */
package org.janusgraph.cdc.internal.index.lucene;
