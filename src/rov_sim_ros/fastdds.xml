<?xml version="1.0" encoding="UTF-8"?>
<!-- Cyclone DDS rejects the type objects that Fast DDS 3 sends, and then never matches our writers.
     ROS matches by type name, so nothing needs them. -->
<dds xmlns="http://www.eprosima.com">
  <profiles>
    <participant profile_name="rov_sim" is_default_profile="true">
      <rtps>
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
    <!-- With short histories, nearly every message would carry a heartbeat that each reader answers. -->
    <data_writer profile_name="rov_sim_writer" is_default_profile="true">
      <qos>
        <disable_heartbeat_piggyback>true</disable_heartbeat_piggyback>
      </qos>
    </data_writer>
  </profiles>
</dds>
