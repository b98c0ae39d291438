#include "drawing.hpp"

#include <new>

#include "carom/error.hpp"

namespace carom::command {

void check_drawn(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS)
    throw Error(std::string("cannot draw: ") + cairo_status_to_string(status));
}

cairo_status_t append_drawn(void* bytes, const unsigned char* data, unsigned length) try {
  static_cast<std::string*>(bytes)->append(data, data + length);
  return CAIRO_STATUS_SUCCESS;
} catch (const std::bad_alloc&) {
  return CAIRO_STATUS_NO_MEMORY;
}

std::string as_png(const Surface& image) {
  std::string bytes;
  check_drawn(cairo_surface_write_to_png_stream(image.get(), append_drawn, &bytes));
  return bytes;
}

Pen::Pen(const Surface& surface) : cairo_(cairo_create(surface.get()), cairo_destroy) {
  check_drawn(cairo_status(*this));
  // So that text is laid out alike in every format, and has no colored fringes.
  cairo_font_options_t* const options = cairo_font_options_create();
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options(*this, options);
  cairo_font_options_destroy(options);
}

void Pen::set_font(double size, bool is_bold) const {
  cairo_select_font_face(*this, "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                         is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(*this, size);
}

double Pen::width_of(const std::string& text) const {
  cairo_text_extents_t extents;
  cairo_text_extents(*this, text.c_str(), &extents);
  return extents.x_advance;
}

void Pen::write(const std::string& text, double x, double y, double share) const {
  cairo_text_extents_t digit;
  cairo_text_extents(*this, "0", &digit);
  cairo_move_to(*this, x - share * width_of(text), y + 0.5 * digit.height);
  cairo_show_text(*this, text.c_str());
  cairo_new_path(*this);
}

}  // namespace carom::command
