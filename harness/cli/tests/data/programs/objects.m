// Properties, messages and blocks.
__attribute__((objc_root_class)) @interface Box
@property(nonatomic, getter=held, setter=hold:) int value;
+ (id)new;
@end
@implementation Box
+ (id)new { return 0; }
@end

int fill(int (^source)(int)) {
  __block Box *box = [Box new];
  @try { box.value = ^{ return source(box.value); }(); } @finally { box = 0; }
  return box.value;
}
