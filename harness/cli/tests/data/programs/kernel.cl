// Images, samplers, pipes, events and address spaces.
constant sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void blur(read_only image2d_t in, write_only image2d_t out, global float4 *sums, local float4 *room) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  event_t copied = async_work_group_copy(room, sums, 8, 0);
  wait_group_events(1, &copied);
  barrier(CLK_LOCAL_MEM_FENCE);
  write_imagef(out, at, read_imagef(in, nearest, at).wzyx / room[at.x & 7]);
}

kernel void drain(read_only pipe int from, global int *to) { while (!read_pipe(from, to)) to++; }
