/**
 * The API. The packages below it are the pipeline, and may change in any release, except for the types that appear in
 * this package's signatures.
 */
package org.janusgraph.cdc;
