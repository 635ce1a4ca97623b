<schema name="testkit" version="1.6">
  <uniqueKey>id</uniqueKey>
  <fieldType name="string" class="solr.StrField"/>
  <fieldType name="int" class="solr.IntPointField"/>
  <fieldType name="long" class="solr.LongPointField" docValues="true"/>
  <fieldType name="double" class="solr.DoublePointField"/>
  <fieldType name="date" class="solr.DatePointField"/>
  <fieldType name="text" class="solr.TextField">
    <analyzer class="org.apache.lucene.analysis.standard.StandardAnalyzer"/>
  </fieldType>
  <field name="id" type="string"/>
  <field name="_version_" type="long"/>
  <field name="ttl" type="string"/>
  <field name="expire_at" type="date"/>
  <!-- JanusGraph's suffixes, for the types that the tests use. -->
  <dynamicField name="*_s" type="string"/>
  <dynamicField name="*_ss" type="string" multiValued="true"/>
  <dynamicField name="*_t" type="text"/>
  <dynamicField name="*_txt" type="text" multiValued="true"/>
  <dynamicField name="*_i" type="int"/>
  <dynamicField name="*_is" type="int" multiValued="true"/>
  <dynamicField name="*_d" type="double"/>
</schema>
