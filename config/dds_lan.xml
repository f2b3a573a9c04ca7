<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS's usual discovery and transports, with room for images and patience for lost packets. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>shm</transport_id>
      <type>SHM</type>
      <!-- The default 512 KiB is smaller than one image. -->
      <segment_size>8388608</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>udp</transport_id>
      <type>UDPv4</type>
      <!-- A dead link must not hold up the node that writes to it. -->
      <non_blocking_send>true</non_blocking_send>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="lan" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports>
        <transport_id>shm</transport_id>
        <transport_id>udp</transport_id>
      </userTransports>
      <propertiesPolicy>
        <properties>
          <property>
            <name>fastdds.max_message_size</name>
            <value>${MAZE_PLATE_DATAGRAM_BYTES}</value>
          </property>
        </properties>
      </propertiesPolicy>
    </rtps>
  </participant>
  <!-- A lost request or reply is sent again after this long, and not after 3 s. -->
  <data_writer profile_name="prompt" is_default_profile="true">
    <times><heartbeatPeriod><sec>0</sec><nanosec>100000000</nanosec></heartbeatPeriod></times>
  </data_writer>
</profiles>
