<?xml version="1.0" encoding="UTF-8"?>
<!-- No type objects, as in fastdds.xml, and a shared-memory segment that holds several raw images. With the usual half
     megabyte, a best-effort subscriber loses most of them. -->
<dds xmlns="http://www.eprosima.com">
  <profiles>
    <transport_descriptors>
      <transport_descriptor>
        <transport_id>roomy_shared_memory</transport_id>
        <type>SHM</type>
        <segment_size>16777216</segment_size>
      </transport_descriptor>
    </transport_descriptors>
    <participant profile_name="rov_sim" is_default_profile="true">
      <rtps>
        <userTransports>
          <transport_id>roomy_shared_memory</transport_id>
        </userTransports>
        <propertiesPolicy>
          <properties>
            <property>
              <name>fastdds.type_propagation</name>
              <value>disabled</value>
            </property>
          </properties>
        </propertiesPolicy>
      </rtps>
    </participant>
  </profiles>
</dds>
