/** The index adapter for Solr. */
package org.janusgraph.cdc.internal.index.solr;
