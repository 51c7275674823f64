#include "ui/x11/witness.h"

#include <xcb/record.h>
#include <xcb/xcbext.h>
#include <xcb/xinput.h>

#include <QCoreApplication>
#include <string_view>

namespace deskgate::ui::x11 {
namespace {

constexpr Duration kMemory = 1s;
constexpr std::uint8_t kSentFlag = 0x80;
constexpr std::uint16_t kFakeInputRequest = 2;
constexpr std::uint8_t kRecordedRequest = 1;

Time now() {
  return std::chrono::steady_clock::now();
}

bool has(const Connection& connection, xcb_extension_t& extension) {
  const auto* data = xcb_get_extension_data(connection.get(), &extension);
  return data != nullptr && data->present != 0;
}

}  // namespace

Witness::Witness() : control_([this] { read_devices(); }), recording_([this] { read_recording(); }) {
  QCoreApplication::instance()->installNativeEventFilter(this);
  if (!has(control_, xcb_input_id) || !has(recording_, xcb_record_id)) return;
  listen_to_devices();
  record_fake_input();
}

bool Witness::saw_only_a_person() {
  const Time since = now() - kMemory;
  return catch_up() && last_physical_ >= since && last_synthetic_ < since;
}

bool Witness::nativeEventFilter(const QByteArray& /*type*/, void* message, qintptr* /*result*/) {
  const std::uint8_t type = static_cast<xcb_generic_event_t*>(message)->response_type;
  if (type >= (kSentFlag | XCB_KEY_PRESS) && type <= (kSentFlag | XCB_MOTION_NOTIFY)) last_synthetic_ = now();
  return false;
}

// Raw events, because the core key events that Qt reads name no device.
void Witness::listen_to_devices() {
  xcb_connection_t* x = control_.get();
  constexpr std::string_view kProperty = "XTEST Device";
  own(xcb_input_xi_query_version_reply(x, xcb_input_xi_query_version(x, 2, 2), nullptr));
  const auto atom =
      own(xcb_intern_atom_reply(x, xcb_intern_atom(x, 0, kProperty.size(), kProperty.data()), nullptr));
  if (!atom) return;
  xtest_property_ = atom->atom;

  const struct {
    xcb_input_event_mask_t head{XCB_INPUT_DEVICE_ALL_MASTER, 1};
    std::uint32_t mask = XCB_INPUT_XI_EVENT_MASK_RAW_KEY_PRESS | XCB_INPUT_XI_EVENT_MASK_RAW_KEY_RELEASE |
                         XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_PRESS |
                         XCB_INPUT_XI_EVENT_MASK_RAW_BUTTON_RELEASE |
                         XCB_INPUT_XI_EVENT_MASK_RAW_TOUCH_BEGIN | XCB_INPUT_XI_EVENT_MASK_RAW_TOUCH_UPDATE |
                         XCB_INPUT_XI_EVENT_MASK_RAW_TOUCH_END;
  } selection;
  xcb_input_xi_select_events(x, control_.root(), 1, &selection.head);
  xcb_flush(x);
}

// Records everyone's fake input, and our own no-ops, which `catch_up` sends as markers.
void Witness::record_fake_input() {
  xcb_connection_t* x = recording_.get();
  constexpr std::string_view kXtest = "XTEST";
  const auto xtest =
      own(xcb_query_extension_reply(x, xcb_query_extension(x, kXtest.size(), kXtest.data()), nullptr));
  if (!xtest) return;

  const xcb_record_context_t context = xcb_generate_id(x);
  const xcb_record_client_spec_t everyone = XCB_RECORD_CS_ALL_CLIENTS;
  const xcb_record_range_t fakes{.ext_requests = {.major = {xtest->major_opcode, xtest->major_opcode},
                                                  .minor = {kFakeInputRequest, kFakeInputRequest}}};
  xcb_record_create_context(x, context, 0, 1, 1, &everyone, &fakes);
  const xcb_record_client_spec_t us = xcb_get_setup(control_.get())->resource_id_base;
  const xcb_record_range_t markers{.core_requests = {XCB_NO_OPERATION, XCB_NO_OPERATION}};
  xcb_record_register_clients(x, context, 0, 1, 1, &us, &markers);
  recording_request_ = xcb_record_enable_context(x, context).sequence;
  xcb_flush(x);
}

void Witness::read_devices() {
  while (const auto event = own(xcb_poll_for_event(control_.get()))) {
    if (event->response_type != XCB_GE_GENERIC) continue;
    // Every raw event starts the same way.
    const auto* raw = reinterpret_cast<const xcb_input_raw_key_press_event_t*>(event.get());
    (is_physical(raw->sourceid) ? last_physical_ : last_synthetic_) = now();
  }
}

void Witness::read_recording() {
  // Every client gets some events unasked, and they would pile up.
  while (own(xcb_poll_for_event(recording_.get()))) continue;
  void* next = nullptr;
  while (recording_request_ &&
         xcb_poll_for_reply(recording_.get(), *recording_request_, &next, nullptr) != 0) {
    const auto reply = own(static_cast<xcb_record_enable_context_reply_t*>(next));
    if (!reply) return recording_request_.reset();
    if (reply->category != kRecordedRequest) continue;
    if (reply->xid_base == xcb_get_setup(control_.get())->resource_id_base) {
      caught_up_ = true;
    } else {
      last_synthetic_ = now();
    }
  }
}

// The recording lags behind the events. Once a marker comes back, all that went before it has too.
bool Witness::catch_up() {
  read_recording();
  caught_up_ = false;
  xcb_no_operation(control_.get());
  for (const Time limit = now() + 2s; recording_request_ && !caught_up_ && now() < limit;) {
    control_.round_trip();
    read_recording();
  }
  read_devices();
  return caught_up_;
}

bool Witness::is_physical(std::uint16_t device) const {
  xcb_connection_t* x = control_.get();
  const auto property = own(xcb_input_xi_get_property_reply(
      x, xcb_input_xi_get_property(x, device, 0, xtest_property_, XCB_GET_PROPERTY_TYPE_ANY, 0, 1), nullptr));
  return property && property->type == XCB_NONE;
}

}  // namespace deskgate::ui::x11
