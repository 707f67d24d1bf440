<?xml version="1.0" encoding="UTF-8"?>
<!--
  Fast DDS gives each process 512 kB of shared memory to send from, and best-effort images that need more are lost.
  This has room for several 1280x720 frames. It adds no network transport, so discovery still follows the ROS_*
  variables.
-->
<dds xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <profiles>
    <transport_descriptors>
      <transport_descriptor>
        <transport_id>same_machine</transport_id>
        <type>SHM</type>
        <segment_size>25165824</segment_size>
        <port_queue_capacity>2048</port_queue_capacity>
        <!-- A process that meets another for the first time may stall for a third of this. By default that is long
             enough to set off the arm's watchdog. -->
        <healthy_check_timeout_ms>240</healthy_check_timeout_ms>
      </transport_descriptor>
    </transport_descriptors>
    <participant profile_name="akbnet" is_default_profile="true">
      <rtps>
        <builtin>
          <discovery_config>
            <!-- A command that is missed at its start is found after this, in place of 3 s. -->
            <leaseAnnouncement><sec>1</sec></leaseAnnouncement>
          </discovery_config>
        </builtin>
        <userTransports>
          <transport_id>same_machine</transport_id>
        </userTransports>
      </rtps>
    </participant>
    <!-- What a viewer on another machine asks for goes in packets that IP need not split. Otherwise each lost fragment
         holds the viewer's memory for 30 s, and on a lossy link nothing larger than a packet gets through any more. -->
    <data_writer profile_name="/akb/markers">
      <propertiesPolicy><properties><property><name>fastdds.max_message_size</name><value>1400</value></property></properties></propertiesPolicy>
    </data_writer>
    <data_writer profile_name="/akb/overlay">
      <propertiesPolicy><properties><property><name>fastdds.max_message_size</name><value>1400</value></property></properties></propertiesPolicy>
    </data_writer>
    <data_writer profile_name="/akb/plan">
      <propertiesPolicy><properties><property><name>fastdds.max_message_size</name><value>1400</value></property></properties></propertiesPolicy>
    </data_writer>
    <data_writer profile_name="/akb/points">
      <propertiesPolicy><properties><property><name>fastdds.max_message_size</name><value>1400</value></property></properties></propertiesPolicy>
    </data_writer>
    <data_writer profile_name="/akb/twin">
      <propertiesPolicy><properties><property><name>fastdds.max_message_size</name><value>1400</value></property></properties></propertiesPolicy>
    </data_writer>
    <data_writer profile_name="/robot_description">
      <propertiesPolicy><properties><property><name>fastdds.max_message_size</name><value>1400</value></property></properties></propertiesPolicy>
    </data_writer>
  </profiles>
</dds>
