/** The index adapter for Elasticsearch and OpenSearch. */
package org.janusgraph.cdc.internal.index.elasticsearch;
