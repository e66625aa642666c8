// Classes, templates, exceptions and coroutines, with no header.
namespace std {
template <class R, class...> struct coroutine_traits { using promise_type = R::promise_type; };
template <class = void> struct coroutine_handle {
  void *frame;
  static coroutine_handle from_address(void *frame) noexcept { return {frame}; }
  operator coroutine_handle<>() const noexcept { return {frame}; }
};
struct suspend_always {
  bool await_ready() noexcept { return false; }
  void await_suspend(coroutine_handle<>) noexcept {}
  void await_resume() noexcept {}
};
}

namespace shapes {
inline namespace v1 { enum class Kind : unsigned char { round, flat = 255 }; }
struct Shape { virtual ~Shape(); virtual double area() const = 0; static inline int count = 0; };
struct Named { const char *name = "shape"; };
template <class T, int N = 4, template <class...> class = std::coroutine_traits>
struct Grid final : Shape, virtual Named {
  T cells[N]{};
  double area() const override { double all = 0; for (auto &cell : cells) all += cell; return all; }
};
Shape::~Shape() { --count; }
}
using namespace shapes;
using Member = double (Shape::*)() const;

struct Guard { Guard(); ~Guard(); };
void risky(Shape &&, Kind);
Guard first;

double measure(Shape *shape, Member member) try {
  static Guard once;
  Guard guard;
  if (!dynamic_cast<Grid<float> *>(shape)) throw 7;
  try { risky(Grid<int, 2>{}, Kind::flat); } catch (Named &named) { return *named.name; }
  return [&](auto... all) { return (shape->*member)() + (all + ...); }(1, 2.5f);
} catch (...) { delete shape; throw; }

Shape *make() { return new Grid<float>; }

struct Counter {
  struct promise_type {
    int last;
    Counter get_return_object() { return {}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int value) { last = value; return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};
Counter count(int to) { Guard guard; for (int i = 0; i < to; i++) co_yield i; }
