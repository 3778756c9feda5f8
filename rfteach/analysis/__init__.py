"""Tables and measurements that describe the method, and are no step of it."""
