/** The one engine: given elements, it makes their documents current. Everything else is a source of elements. */
package org.janusgraph.cdc.apply;
