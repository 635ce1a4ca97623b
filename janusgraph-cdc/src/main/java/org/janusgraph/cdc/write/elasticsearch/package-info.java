/** The fenced writer for Elasticsearch and OpenSearch. */
package org.janusgraph.cdc.write.elasticsearch;
