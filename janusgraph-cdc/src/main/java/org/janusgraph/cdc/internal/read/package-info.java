/** Reads elements, many to a query and only the columns that the indexes need, and makes their documents. */
package org.janusgraph.cdc.internal.read;
